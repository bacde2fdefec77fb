name: fox
extends: layered.yaml
