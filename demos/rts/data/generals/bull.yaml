# Attacks early and often. He puts barracks ahead of all else, expands late, and is quick to anger.
name: bull
extends: layered.yaml
traits: {aggression: 0.9, guile: 0.1, caution: 0.35}

constants:
  most_workers: 43
  greed: 0.25
  learning: 0.45
  guards: 4
  attack:
    muster: {get: barracks, count: 2 + (own.workers >= 16), when: own.workers >= 11, urgency: 1}
    outriders: {count: own.soldiers / 3}
    shield: {$before: soldier, get: sturdy, count: "min(own.soldiers / 4, 3)", when: own.seconds < 300}

strategy:
  moods:
    values:
      anger: {half_life: 90, shifts: {caution: -0.15}}
      fear: {half_life: 8}

behavior:
  entries:
    - name: voice
      situations:
        greeting: {lines: [$replace, I shall be with you shortly., Leave the gate open. It saves time.]}
        angry: {lines: [$replace, Now you have done it!, Who dented that?]}
        afraid: {lines: [$replace, A scratch!, "Stand fast, you spoons!"]}
        proud: {lines: [$replace, Charge! Again!, "{own.soldiers} of us, and one of you."]}
        beaten: {lines: [$replace, Bah. Melt me down.]}
