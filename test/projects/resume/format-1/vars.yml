lazy: "{{ inventory_hostname }}-lazy"
