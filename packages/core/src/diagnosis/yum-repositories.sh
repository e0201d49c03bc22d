# Prints the definitions of all yum and dnf repositories.
cat /etc/yum.repos.d/*.repo
