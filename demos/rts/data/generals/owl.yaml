# Expands, researches and strikes late, from behind towers and a walled gate.
name: owl
extends: layered.yaml
traits: {aggression: 0.2, guile: 0.4, caution: 0.9}

constants:
  most_workers: 50
  greed: 1
  learning: 0.95
  towers: 1
  defence:
    wall: {when: own.workers >= 26 and threat.worth == 0}
  attack:
    battery: {$before: soldier, get: siege, count: 2, when: own.army > 1800}

strategy:
  moods:
    values:
      fear: {half_life: 45}

behavior:
  entries:
    - name: voice
      situations:
        greeting: {lines: [$replace, Take your time. I shall., Patience is a weapon.]}
        angry: {lines: [$replace, That was unwise., You have disturbed my reading.]}
        afraid: {lines: [$replace, This was not in the tables., More towers. Quickly.]}
        proud: {lines: [$replace, The sums are done., It is a matter of arithmetic now.]}
        beaten: {lines: [$replace, I see the error. Well played.]}
