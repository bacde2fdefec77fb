# What every bot has: the screen, the player's buttons, and the sense to give up. A bot extends this
# file, and adds its goals. docs/platformer-bot.md explains each key.
name: player

perception:
  values:
    screen: {computation: screen}
    finish: {computation: landmark, of: finish}
    boss: {computation: landmark, of: boss}

# With a way on, foes may only be holding it up. With none, it waits for two shots of a cannon, in
# case a rebound would get it across. Giving up does not end a game that a human has played in.
behavior:
  - {name: give_up, priority: 90, when: &stuck way.stalled > 20 or (way.stalled > 7 and not way.open), do: act}
  - {name: stumped, priority: 80, when: *stuck, do: stop}
  - {name: duel, priority: 40, when: screen.barred, do: pursue, target: boss}
  - {name: finish, priority: 20, do: seek, target: finish}
  - {name: explore, priority: 10, do: advance}

motion:
  model: player
  lookahead: {horizon: 1.5, linger: 0.6, greed: 1.6, budget: 1200, burst: 24000}
