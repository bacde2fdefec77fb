name: ghost
