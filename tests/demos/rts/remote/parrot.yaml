# A general who wants only to say what it knows.
name: parrot
traits: {aggression: 0.125, guile: 0.5, caution: 0.5}
perception:
  values:
    own: {computation: holdings}
strategy:
  wants:
    account: knowledge
    needs:
      seconds: {get: wall, count: own.seconds}
      bases: {get: wall, count: own.bases}
      attacks: {get: wall, count: foe.attacks}
