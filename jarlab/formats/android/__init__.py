"""Android's manifests, resources, signatures and native libraries, in binary, protobuf and text form.

androguard supplies what is known about the platform. Its parsers are not used: they print to stdout on a
damaged table, give up on a whole table for one bad entry, and look for attributes where Android does not.
"""
