"""Makes gates. The only package that imports TensorFlow, so never import it in a server."""
