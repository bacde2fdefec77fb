name: bull
extends: layered.yaml
