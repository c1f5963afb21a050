"""What stating a case takes in any format or framework. The adapters use it too."""
