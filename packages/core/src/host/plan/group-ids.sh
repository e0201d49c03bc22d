# Prints the ids of the groups that this user is in.
exec id -G
