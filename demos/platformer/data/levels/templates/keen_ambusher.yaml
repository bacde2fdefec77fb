# A mind that a level names for itself: an ambusher that springs from further off.
name: keen_ambusher
extends: ../../minds/ambusher.yaml
constants: {reach: 7.5}
