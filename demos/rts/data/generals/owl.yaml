name: owl
extends: layered.yaml
