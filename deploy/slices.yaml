# Runs one playbook as four slices, each in a pod. See docs/slices.md. It needs Kubernetes 1.29 or later.
apiVersion: batch/v1
kind: Job
metadata:
  name: tsible-slices
spec:
  completionMode: Indexed
  completions: &slices 4
  parallelism: *slices
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # An eviction is not the slice's fault, and uses none of its retries.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      # A failed task or a wrong option would only fail again. An unreachable host (4) is retried.
      - action: FailIndex
        onExitCodes: {operator: In, values: [1, 2, 5, 250]}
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
          # Built FROM the image of deploy/Dockerfile, with your repository in /project.
          image: my-playbooks:1
          command:
            - sh
            - -c
            - |
              slice=$(expr "$JOB_COMPLETION_INDEX" + 1)
              exec tsible-playbook --slice "$slice/$SLICES" --output json "$@" > "$RESULTS/slice-$slice.json"
            - slice
          args: [--inventory=inventory, --forks=100, site.yml]
          env:
            # The same as completions.
            - {name: SLICES, value: "4"}
            - {name: RESULTS, value: /results}
            - {name: ANSIBLE_PRIVATE_KEY_FILE, value: /ssh/key}
            - {name: ANSIBLE_SSH_EXTRA_ARGS, value: -o UserKnownHostsFile=/ssh/known_hosts}
          resources:
            requests: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: ssh, mountPath: /ssh, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        - name: ssh
          secret: {secretName: tsible-ssh, defaultMode: 0440}
        - name: results
          persistentVolumeClaim: {claimName: tsible-results}
