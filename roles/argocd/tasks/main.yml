- name: Set up Argo CD
  when: argocd_enabled | bool
  block:
    - name: Check the variables
      ansible.builtin.assert:
        that: item.valid
        fail_msg: "{{ item.name }} must be {{ item.wanted }}."
        quiet: true
      loop:
        - name: argocd_namespace
          valid: "{{ argocd_namespace | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$') }}"
          wanted: the name of a namespace
        - name: argocd_version
          valid: "{{ argocd_version | string is match('v?[0-9]+[.][0-9]+[.][0-9]+') }}"
          wanted: a release, such as 3.5.1
        - name: argocd_install_checksum
          valid: "{{ argocd_install_checksum | lower is match('(((md5|sha1|sha256|sha384|sha512):)?[0-9a-f]+)?$') }}"
          wanted: a SHA-256, or ALGORITHM:VALUE
        - name: argocd_admin_password
          valid: "{{ argocd_admin_password is string and argocd_admin_password | b64encode | length <= 96 }}"
          wanted: a string of at most 72 bytes
      loop_control:
        label: "{{ item.name }}"

    - name: Find the cluster
      ansible.builtin.import_role:
        name: kube-api

    - name: Read the manifest
      ansible.builtin.import_tasks: manifest.yml
      when: inventory_hostname == kubeconfig_host

    - name: Apply the manifest
      ansible.builtin.import_tasks: install.yml
      when: inventory_hostname == kubeconfig_host

    - name: Set the password
      ansible.builtin.import_tasks: password.yml
      when: inventory_hostname == kubeconfig_host and argocd_admin_password is truthy
