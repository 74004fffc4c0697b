rules:
  unpinned-uses:
    config:
      policies:
        "OWNER/prelims-action": ref-pin # a placeholder, which has no commit to name
        "*": hash-pin
