"""The public calls on images and block models: cuts, labels, denoising and closures."""
