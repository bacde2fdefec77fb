# A coin on the screen. A touch takes it.
name: coin
location:
  offers:
    take:
      gives: {coins: 1}
      directions: {do: go, distance: 0.5}
      timeout: 6
