# The SHA-256 of manifests/install.yaml at each release's tag.
argocd_known_checksums:
  2.3.3: 4d5c9777a1067360d3269d7aac0890909e55b37afe6409f7f28d21583c32777a
  2.14.21: ee39d40847bbb36154ebcdf2f5c93e0a9001ab60131afb60dbe42981a069699e
  3.0.23: aa2443cddd637f8da20a123c53176a96b923fcfacd6d215212e582e221a0d5f7
  3.1.16: e2f69ec0c5fd716cc9122e5c66470827214595f32b4348b1c3b11de8f5fa7f47
  3.2.12: 1097a8e8cdc1ed00831ec35338584ecaa2f79d29868fc0c2c5be61cce96253b8
  3.3.14: 74fe2e5b57b1ca652078c262e057b563efc4dcd317d734479185c2623177aea8
  3.4.7: 11016889371e4b1e3754b7ba2494b36ab1111338bd2362d499abe3ff2f63c906
  3.5.0: a32bf36a437071a1f563ebf9e81c8a39fba9057c17db7d5d041afb7b6e3f4afe
  3.5.1: 795a3a972224da6a7f9d32c3e946445f062b60fb46028476715affeb688236e3
argocd_checksum: >-
  {{ argocd_install_checksum
     or (argocd_known_checksums[argocd_version | string | regex_replace('^v', '')] | default('') if argocd_install_url is match('https?://') else '') }}

argocd_apply: { field_manager: tsible-argocd, force_conflicts: true }

# The manifest expects the namespace argocd. The module drops the namespace of an object that has none in the API.
argocd_objects: >-
  {%- set objects = [] -%}
  {%- set here = {'namespace': argocd_namespace | string} -%}
  {%- for object in manifest_objects if not (object.kind == 'Namespace' and object.metadata.name == 'argocd') -%}
    {%- set subjects = [] -%}
    {%- for subject in object.subjects | default([], true) -%}
      {%- set _ = subjects.append(subject | combine(here) if subject.namespace | default('') == 'argocd' else subject) -%}
    {%- endfor -%}
    {%- set _ = objects.append(object | combine(
          {'metadata': object.metadata | combine(here)}, {'subjects': subjects} if subjects else {})) -%}
  {%- endfor -%}
  {{ objects }}
