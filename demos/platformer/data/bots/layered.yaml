name: layered
