# Prints the recap of the slices that slices.yaml ran, and fails if the run did. See docs/slices.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: tsible-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tsible
          image: my-playbooks:1
          command:
            - sh
            - -c
            # The results are moved aside, so that none can pass for that of a later run's slice that never started.
            - |
              run=$(mktemp -d "$RESULTS/run-XXXXXX") && mv "$RESULTS"/slice-*.json "$run" && exec tsible-merge "$run"/*
          env:
            - {name: RESULTS, value: /results}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: tsible-results}
