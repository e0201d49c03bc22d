# Prints the path of the first argument that is a program.
for program; do command -v "$program" && exit; done
