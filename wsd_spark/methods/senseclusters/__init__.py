"""Word sense discrimination by clustering similar contexts (Purandare 2004, and SenseClusters).

Training text gives features, features give each context a vector, and the vectors are clustered. One word's
contexts, training text and matrices are held in memory.
"""
