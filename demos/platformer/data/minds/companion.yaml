name: companion
