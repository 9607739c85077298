"""What IREE has fused around an op. A kernel's matcher must refuse exactly what is an obstacle here."""
