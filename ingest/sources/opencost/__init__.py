"""OpenCost and Kubecost: saved responses and the live API."""
