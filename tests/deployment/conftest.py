import os

# Set before Spark starts, so that its Python workers inherit it: no S3 client looks beyond the test's server.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
