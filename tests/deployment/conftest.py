import os

# Before Spark starts, so that its Python workers inherit it: no S3 client finds this machine's credentials,
# or looks for any beyond the test's server, as at the address of the instance metadata.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ |= dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"], os.devnull)
