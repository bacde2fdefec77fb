# Raids, feints and lies in wait. She keeps swift soldiers, and scouts more often.
name: fox
extends: layered.yaml
traits: {aggression: 0.55, guile: 0.95, caution: 0.55}

constants:
  most_workers: 47
  greed: 0.7
  learning: 0.7
  scout_rest: 45
  attack:
    outriders: {count: "min(2 + own.soldiers / 6, 6)"}

strategy:
  moods:
    values:
      anger: {shifts: {guile: 0.05}}

behavior:
  entries:
    - name: voice
      situations:
        greeting: {lines: [$replace, Do not mind me., Count your workers while you can.]}
        angry: {lines: [$replace, I shall remember that., How very direct of you.]}
        afraid: {lines: [$replace, This is all part of the plan., I was just leaving.]}
        proud: {lines: [$replace, Look behind you., Is anybody minding your mines?]}
        beaten: {lines: [$replace, Outfoxed. How vulgar.]}
