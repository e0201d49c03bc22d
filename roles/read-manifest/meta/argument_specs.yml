argument_specs:
  main:
    short_description: Read a manifest, check it, and set manifest_objects
    options:
      manifest_source: { type: str, required: true, description: A URL or a path. }
      manifest_checksum: { type: str, required: true, description: A SHA-256 or ALGORITHM:VALUE. It may be empty for a path. }
      manifest_source_name: { type: str, required: true, description: The variable that messages name for the source. }
      manifest_checksum_name: { type: str, required: true, description: The variable that messages name for the checksum. }
