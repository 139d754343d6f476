def test_names_that_look_like_assertions(project, repairs):
    conftest = """
        from unittest import mock
        import pytest

        @pytest.fixture
        def mailer():
            with mock.patch("smtplib.SMTP") as smtp:
                yield smtp
    """
    tests = """
        from unittest.mock import AsyncMock, Mock, patch

        @patch("os.getcwd")
        @patch("os.sep", "/")
        def test_send(getcwd, requests_mock, mailer, mocker):
            send = Mock()
            send.assert_called_once_with(1), send.called, send.call_count, send.assert_valid()
            AsyncMock().assert_awaited_once()
            assert requests_mock.called_once
            assert send.called_once_with(1)  # expect: unknown-mock-assertion
            send.post.assert_called_once_with_args(1)  # expect: unknown-mock-assertion
            assert getcwd.called_once  # expect: unknown-mock-assertion
            assert mailer.return_value.not_called()  # expect: unknown-mock-assertion
            mocker.patch("os.stat").assert_called_twice()  # expect: unknown-mock-assertion
            with patch.object(send, "post") as post:
                post.has_calls([])  # expect: unknown-mock-assertion
            Mock(called_by="me").called_by
    """
    files = {"conftest.py": conftest, "test_send.py": tests}

    report = project.edit(files, rules=["unknown-mock-assertion"])

    assert repairs(report)["called_once_with"] == "assert_called_once_with"
    assert repairs(report)["assert_called_once_with_args"] == "assert_called_once_with"
