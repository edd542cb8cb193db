# Takes one ready server of the Fleet for a match. An update of the Fleet leaves it running until it shuts down.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: sinew-arena
