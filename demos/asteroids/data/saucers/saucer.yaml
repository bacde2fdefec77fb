# What every saucer has. Any act that it posts fires its gun. tuning.yaml has its craft.
#
# `skill` is the share of its shots that are meant to hit, and `reaction` is the seconds that it
# takes to notice anything.
name: saucer
tags: saucer

animation:
  clips:
    lights: {frames: 8, frame_seconds: 0.08}
    recoil: {frames: 4, frame_seconds: 0.06, once: yes}
  channels:
    lights: [lights]
    gun:
      turn_rate: 360
      linger: 0
      rows:
        - {clip: recoil, when: reload > 0.02}
