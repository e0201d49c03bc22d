# Prints the home of the user $1. The shell knows it even where there is no getent, and leaves an unknown ~name as it is.
eval "printf %s ~$1"
