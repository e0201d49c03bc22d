# Prints the path of the first argument that is a Python with pip.
for python; do "$python" -c 'import pip' 2>/dev/null && command -v "$python" && exit; done
