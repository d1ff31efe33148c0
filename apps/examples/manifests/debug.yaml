apiVersion: v1
kind: Pod
metadata:
  name: debug
  namespace: shop
spec:
  containers:
    - name: shell
      image: busybox:1.37
      securityContext:
        privileged: true
        runAsNonRoot: false
