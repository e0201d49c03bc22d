app_name: shop
app_root: "~/{{ app_name }}"
database_port: 5432
