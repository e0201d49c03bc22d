# Runs the shell text $1 with the remaining arguments. Text that is passed this way is not cached in the host's shell.
_text=$1; shift; eval "$_text"
