name: layered
extends: player.yaml
