# Prints the uid of each process. One that ends meanwhile is no failure.
stat -c %u /proc/[0-9]* 2>/dev/null || :
