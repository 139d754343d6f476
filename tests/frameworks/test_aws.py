def test_clients(project, repairs):
    storage = """
        import boto3

        class Store:
            def __init__(self):
                self.s3 = boto3.Session().client("s3")

            def use(self, options):
                self.s3.get_object(Bucket="a", Key="b", **options), self.s3.meta.region_name
                self.s3.upload_file("a", "b", "c"), self.s3.generate_presigned_url("get_object")
                self.s3.get_paginator("list_objects_v2"), self.s3.exceptions.NoSuchKey
                self.s3.list_object(Bucket="a")  # expect: unknown-aws-name
                self.s3.put_item()  # expect: unknown-aws-name
                self.s3.get_object(BucketName="a")  # expect: unknown-aws-name
                self.s3.get_paginator("list_keys")  # expect: unknown-aws-name
                self.s3.get_paginator("get_object")  # expect: unknown-aws-name
                self.s3.get_waiter("bucket_exists")
                self.s3.get_waiter("bucket_created")  # expect: unknown-aws-name
                self.s3.exceptions.NoSuchObject  # expect: unknown-aws-name

        boto3.client("logs").create_export_task(fromTime=1)
        boto3.client("storagegateway").create_cached_iscsi_volume()
        boto3.resource("s3").Bucket("a")
        boto3.client("secrets-manager")  # expect: unknown-aws-name
    """
    report = project.edit({"storage.py": storage}, rules=["unknown-aws-name"])

    wanted = {"BucketName": "Bucket", "secrets-manager": "secretsmanager"}
    assert repairs(report).items() >= {**wanted, "list_object": "list_objects"}.items()


def test_the_keywords_of_the_default_sessions_shortcuts(project):
    project.edit(
        {
            "app.py": """
        import boto3

        boto3.client("s3", region="eu-west-1")  # expect: unknown-aws-name
        boto3.resource("s3", region_name="eu-west-1", verify=False)
        """
        }
    )


def test_the_members_and_keywords_of_resources(project, repairs):
    storage = """
        import boto3

        s3 = boto3.resource("s3")
        s3.Bucket("a").upload_file("a", "b"), s3.Bucket("a").objects.all(), s3.meta.client
        s3.Bucket("a").Object("b").content_length
        s3.Bucket("a").upload("a", "b")  # expect: unknown-aws-name
        s3.get_bucket("a")  # expect: unknown-aws-name

        table = boto3.Session().resource("dynamodb").Table("orders")
        table.get_item(Key={}), table.batch_writer(), table.wait_until_exists()
        table.get_item(key={})  # expect: unknown-aws-name
        table.put(Item={})  # expect: unknown-aws-name

        machine = boto3.resource("ec2").Instance("a")
        machine.vpc, machine.network_interfaces_attribute, machine.create_tags(Tags=[])
    """
    report = project.edit({"storage.py": storage})

    assert repairs(report).items() >= {"upload": "upload_file", "key": "Key"}.items()
