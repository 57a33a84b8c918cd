"""The shop's skills for its catalogue, prices, stock and reviews."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from skillkit.define.skill import skill
from skillkit.examples.shop.database import Department, ProductId, Quantity
from skillkit.record import Json

read = partial(skill, domain="products", kind="read")
write = partial(skill, domain="products", kind="write")
Price = Annotated[float, Field(gt=0, description="In yuan.")]
Stars = Annotated[int, Field(ge=1, le=5)]
LISTING = "SELECT id, name, price FROM products"


class Products(Department):
    @read(keywords=["details", "compare", "specifications", "商品详情", "参数", "对比", "比较"])
    def get_product(self, product_id: ProductId) -> Json:
        """Look up one product's name, price, weight and battery life."""
        return self.db.get("products", product_id, "id, name, price, weight_g, battery_hours")

    @read(keywords=["find", "sell", "搜索商品", "有没有卖"])
    def search_products(self, name: str) -> list[Json]:
        """Search the catalogue by part of an English product name."""
        return self.db.run(f"{LISTING} WHERE instr(lower(name), lower(?))", name)

    @read(keywords=["browse", "分类", "类别"])
    def list_category(self, category: Literal["accessories", "audio", "power"]) -> list[Json]:
        """List the products in a category."""
        return self.db.run(f"{LISTING} WHERE category = ?", category)

    @read(keywords=["cost", "how much", "价格", "多少钱"])
    def get_price(self, product_id: ProductId) -> Json:
        """Tell what a product costs, in yuan."""
        return self.db.get("products", product_id, "id, price")

    @write(keywords=["reprice", "改价", "调价", "降价"], idempotent=True)
    def set_price(self, product_id: ProductId, price: Price) -> Json:
        """Change a product's price."""
        return self.db.update("products", product_id, price=price)

    @read(keywords=["left", "available", "库存", "还剩", "有货"])
    def get_inventory(self, product_id: ProductId) -> Json:
        """Look up how many units of a product are in stock."""
        return self.db.get("products", product_id, "id, stock")

    @write(keywords=["replenish", "补货", "入库"])
    def restock_product(self, product_id: ProductId, quantity: Quantity) -> Json:
        """Add newly arrived units to a product's stock."""
        return self.db.add_stock(product_id, quantity)

    @read(keywords=["sold out", "running out", "缺货", "库存不足"])
    def list_low_stock(self) -> list[Json]:
        """List the products with fewer than 10 units left."""
        return self.db.run("SELECT id, name, stock FROM products WHERE stock < 10 ORDER BY stock")

    @read(keywords=["cheap", "under", "预算", "便宜", "以内"])
    def find_within_budget(self, max_price: Price) -> list[Json]:
        """Find products that fit a budget, cheapest first."""
        return self.db.run(f"{LISTING} WHERE price <= ? ORDER BY price", max_price)

    @read(keywords=["popular", "畅销", "销量", "卖得最好"])
    def list_bestsellers(self) -> list[Json]:
        """List the three best-selling products."""
        return self.db.run(
            "SELECT product_id, sum(quantity) AS sold FROM orders WHERE status != 'cancelled'"
            " GROUP BY product_id ORDER BY sold DESC, product_id LIMIT 3"
        )

    @read(keywords=["rating", "opinions", "评价", "评分", "口碑"])
    def get_reviews(self, product_id: ProductId) -> list[Json]:
        """Read what buyers say about a product."""
        self.db.get("products", product_id)
        return self.db.run("SELECT stars, text FROM reviews WHERE product_id = ?", product_id)

    @write(keywords=["rate", "写评价", "打分"])
    def add_review(self, product_id: ProductId, stars: Stars, text: str) -> Json:
        """Post a review of a product, with stars and a short text."""
        self.db.get("products", product_id)
        self.db.run("INSERT INTO reviews VALUES (?, ?, ?)", product_id, stars, text)
        return {"product_id": product_id, "stars": stars}

    @read(keywords=["similar", "instead", "类似", "替代"])
    def suggest_alternatives(self, product_id: ProductId) -> list[Json]:
        """Suggest available products of the same kind as this one."""
        category = self.db.get("products", product_id)["category"]
        sql = f"{LISTING} WHERE category = ? AND id != ? AND stock > 0"
        return self.db.run(sql, category, product_id)
