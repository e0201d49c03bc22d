# Prints the block and inode usage of the file system that holds $1, or its nearest existing parent. Without $1, of all
# file systems.
while [ -n "$1" ] && [ ! -e "$1" ]; do set -- "$(dirname -- "$1")"; done
df -Pk ${1:+-- "$1"}; echo; df -Pi ${1:+-- "$1"}
