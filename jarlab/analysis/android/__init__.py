"""What an app holds beside its code: manifest, resources, signers and native libraries."""
