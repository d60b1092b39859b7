"""A small shop written in English, and tasks for it that share no word with it."""

from ctxgit.api import Workspace
from ctxgit.config import Settings
from ctxgit.git.repo import find_repo
from ctxgit.index.sync import read_fresh
from ctxgit.semantic.models import EMBEDDER, find_model
from ctxgit.semantic.vectors import current_vectors

ENGLISH_EMBEDDER = "Xenova/all-MiniLM-L6-v2"  # published as ONNX
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"

REFUND, PASSWORD, PICTURE = "取消订单后要给顾客退款", "用户忘记密码时如何重置", "把上传的图片缩小"

SHOP = {
    "shop/orders.py": '''
        from shop.ledger import post_entry


        def place_order(cart):
            """Create a new order from the items in the shopping cart."""
            return list(cart)


        def cancel_order(order):
            """Cancel the order and refund the customer."""
            post_entry(-order.total)
        ''',
    "shop/ledger.py": """
        def post_entry(amount):
            return amount
        """,
    "shop/accounts.py": '''
        def reset_password(user):
            """Let a user who forgot the password choose a new one."""
            user.digest = None


        def close_account(user):
            """Erase the profile for good."""
            user.closed = True
        ''',
    "shop/media.py": """
        def shrink_uploaded_image(upload):
            picture = upload.open()
            picture.resize_to(200)
            return picture
        """,
    "deploy/database.yml": "# Connection to the database server\nhost: localhost\nport: 5432\n",
    "tests/test_orders.py": "def test_cancel_order_refunds_customer():\n    assert True\n",
}


def paths(project, task):
    return [hit.path for hit in Workspace(project.root).search(task).files]


def symbols(project, task):
    return [hit.id for hit in Workspace(project.root).search(task).symbols]


def update_vectors(project):
    model = find_model(Settings().semantic_model, EMBEDDER)
    return read_fresh(find_repo(project.root), lambda synced: current_vectors(synced.view, model))


def stored_files(project):
    return sorted((project.root / ".git/ctx/vectors").glob("*/index.db"))
