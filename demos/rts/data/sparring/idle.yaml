# Gives no commands.
name: idle
