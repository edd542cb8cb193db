# One match to a process. Each ends a minute after its last player has gone, and the Fleet starts another.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: sinew-arena
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          containers:
            - name: sinew
              image: REGISTRY/sinew-server
              resources:
                requests: { cpu: "1", memory: 128Mi }
                limits: { memory: 512Mi }
              volumeMounts:
                - { name: key, mountPath: /secrets, readOnly: true }
          volumes:
            - name: key
              secret: { secretName: sinew-key }
