# A berry or a heart that is out of its block and on the screen.
name: power_up
location:
  offers:
    catch:
      gives: {power: 1}
      directions: {do: go, distance: 0.4}
      timeout: 8
