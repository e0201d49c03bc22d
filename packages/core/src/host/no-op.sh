# Does nothing. Running it shows that the host can be reached and starts a shell.
:
