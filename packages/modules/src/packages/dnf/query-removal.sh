# Prints 1 if removing the arguments would take other packages too, or if one is not a package's own name, and 0
# otherwise. Then it prints their files.
if rpm -e --test -- "$@" >/dev/null 2>&1; then echo 0; else echo 1; fi
for spec; do rpm -ql -- "$spec" || rpm -ql --whatprovides -- "$spec"; done 2>/dev/null
exit 0
