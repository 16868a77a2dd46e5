"""One module a command. Models can be imported only after `startup.start()`."""
