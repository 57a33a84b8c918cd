# For each exercise: right answers in several styles, and likely wrong ones, each after the words
# that its feedback must have. An answer runs just after the exercise's starter.

who_does_it:
  right:
    - who = dict.fromkeys(who, "Model") | {"execute it":"Program "}
  wrong:
    The model runs no code: who = dict.fromkeys(who, "model")
    a matter of reading and writing: who = dict.fromkeys(who, "program")
  zh:
    right:
      - who = dict.fromkeys(who, "model") | {"执行调用":"程序"}
    wrong:
      模型不会运行代码: who = dict.fromkeys(who, "模型")
      '"识别意图" 只需要读写文字': who = dict.fromkeys(who, "程序")
first_skill:
  right:
    - |
      @skill(description="Count a letter in a word.")
      def count_letter(word, letter):
          return sum(each == letter.upper() for each in word.upper())
    - |
      @skill(kind="read")
      def count_letter(word: str, letter: str) -> int:
          "数一数单词里有几个这样的字母。"
          return len([c for c in word if c.casefold() == letter.casefold()])
  wrong:
    in a docstring: count_letter = skill(lambda word, letter:word.lower().count(letter.lower()), name="count")
    "('Anna', 'a') gives 1": count_letter = skill(lambda word, letter:word.count(letter), name="count")
    "NameError: name 'wrod' is not defined\nThe line: return wrod.count(letter)": |
      @skill
      def count_letter(word: str, letter: str) -> int:
          return wrod.count(letter)

by_hand:
  right:
    - |
      bill["parameters"]["properties"]["people"] = {"type": "integer", "exclusiveMinimum": 0, "description": "人数"}
      bill["parameters"]["required"].insert(0, "people")
    - |
      bill["parameters"] = [
          {"name": "total", "type": "float", "required": True, "description": "The bill."},
          {"name": "people", "type": "int", "required": True, "minimum": 1, "description": "Payers."},
      ]
  wrong:
    people=2) should run, but it was refused: |
      bill["parameters"]["properties"]["people"] = {"type": "integer", "minimum": 1, "maximum": 1}
      bill["parameters"]["required"].append("people")
    people=2.5) should be refused: |
      bill["parameters"]["properties"]["people"] = {"type": "number", "minimum": 1}
      bill["parameters"]["required"].append("people")
    people=0) should be refused: |
      bill["parameters"]["properties"]["people"] = {"type": "integer", "minimum": 0}
      bill["parameters"]["required"].append("people")
    (total=90) should be refused: |
      bill["parameters"]["properties"]["people"] = {"type": "integer", "minimum": 1, "default": 2}
    Describe people: |
      bill["parameters"]["properties"]["people"] = {"type": "integer", "minimum": 1}
      bill["parameters"]["required"].append("people")
from_hints:
  right:
    - |
      @skill
      def order_coffee(size: Literal["large", "small"], cups: Annotated[int, Field(ge=1)] = 1):
          """Order some cups of coffee, all of one size."""
          return {"size": size, "cups": cups}
    - |
      from enum import Enum
      Size = Enum("Size", {"S": "small", "L": "large"})
      @skill
      def order_coffee(size: Size, cups: int = 1):
          """点咖啡。

          Args:
              size: 杯型。
              cups: 杯数。
          """
  wrong:
    cups=2.5) should be refused: |
      @skill
      def order_coffee(size: Literal["small", "large"], cups: float = 1): ...
    (size="small") should run: |
      @skill
      def order_coffee(size: Literal["small", "large"], cups: int): ...
    The default of cups is 2: |
      @skill
      def order_coffee(size: Literal["small", "large"], cups: int = 2): ...
    Say what it does: |
      @skill
      def order_coffee(size: Literal["small", "large"], cups: int = 1): ...
combine:
  right:
    - |
      @composite(get_weather, kind="read")
      def warmer_city(first: str, second: str) -> str:
          if get_weather(first)["celsius"] > get_weather(second)["celsius"]:
              return first
          return second
    - |
      @composite(get_weather)
      def warmer_city(first, second):
          return sorted((get_weather(city=c)["celsius"], c) for c in [first, second])[-1][1]
  wrong:
    gives 19, but: |
      @composite(get_weather)
      def warmer_city(first: str, second: str):
          return max(get_weather(city=first)["celsius"], get_weather(city=second)["celsius"])
    "KeyError: 'degrees'\nThe line: return get_weather": |
      @composite(get_weather)
      def warmer_city(first: str, second: str):
          return get_weather(city=first)["degrees"]

any_skills:
  right:
    - make_prompt = lambda skills:form + json.dumps([each.definition for each in skills], indent=2)
    - |
      def make_prompt(skills):
          return "\n".join(f"{s.name}: {s.description} {s.parameters}" for s in skills) + form
  wrong:
    the parameter num1: make_prompt = lambda skills:str([(s.name, s.description) for s in skills]) + form
    Keep form: make_prompt = lambda skills:json.dumps([each.definition for each in skills])
    needs a str, but got None: make_prompt = lambda skills:None
  zh:
    right:
      - make_prompt = lambda skills:form + str([each.definition for each in skills])
    wrong:
      ensure_ascii=False。: make_prompt = lambda skills:form + json.dumps([each.definition for each in skills])
skip_thinking:
  right:
    - |
      import re
      def meant_calls(reply):
          return find_calls(re.sub(r"<think>.*?(</think>|$)", "", reply, flags=re.S))
    - |
      def meant_calls(reply):
          if "<think>" in reply:
              reply = reply.partition("</think>")[2]
          return tuple(find_calls(reply))
  wrong:
    Or perh') gives [{: meant_calls = lambda reply:find_calls(reply.split("</think>")[-1])
    gives [], but: meant_calls = lambda reply:[] if "<think>" in reply else find_calls(reply)
    "('<think>\\nMaybe": meant_calls = lambda reply:find_calls(re.sub("<think>.*?(</think>|$)", "", reply))

parse_it:
  right:
    - |
      def read_calls(reply):
          found = reply.to_dict().get("tool_calls") or []
          return [[c["function"]["name"], json.loads(c["function"]["arguments"])] for c in found]
    - |
      def read_calls(reply):
          pairs = []
          if reply.tool_calls is not None:
              for call in reply.tool_calls:
                  pairs.append((call.function.name, json.loads(call.function.arguments)))
          return pairs
  wrong:
    "gives [('get_inventory', '{": read_calls = lambda r:[(c.function.name, c.function.arguments) for c in r.tool_calls or []]
    "TypeError: 'NoneType' object is not iterable": read_calls = lambda r:[(c.function.name, json.loads(c.function.arguments)) for c in r.tool_calls]
who_chooses:
  right:
    - |
      named = {"function": {"name": "get_inventory"}, "type": "function"}
      choice = dict(zip(reversed(choice), [named, "required", "none", "auto"]))
  wrong:
    In a chat: choice = dict.fromkeys(choice, "required")
    For the form: choice = dict(zip(choice, ["auto", "none", "required", "get_inventory"]))

port_the_loop:
  right:
    - |
      def shop_loop(api, question):
          turns = [{"role": "user", "content": [{"type": "text", "text": question}]}]
          while True:
              system = [{"type": "text", "text": RULES}]
              reply = api.messages(max_tokens=99, system=system, tools=[anthropic_tool], messages=turns)
              if reply["stop_reason"] != "tool_use":
                  return reply["content"][-1]["text"]
              turns.append({"role": reply["role"], "content": reply["content"]})
              for block in reply["content"]:
                  if "input" in block:
                      result = {"type": "tool_result", "tool_use_id": block["id"]}
                      try:
                          result["content"] = [{"type": "text", "text": str(get_inventory(**block["input"]))}]
                      except Exception as error:
                          result.update(content=str(error), is_error=True)
                      turns.append({"role": "user", "content": [result]})
    - |
      def shop_loop(api, question):
          class Shop:
              def messages(self, **request):
                  for block in request["messages"][-1]["content"]:
                      if isinstance(block, dict):
                          block["is_error"] = "error" in block["content"]
                  return api.messages(system=RULES, **request)
          return messages_loop(Shop(), question)
  wrong:
    in the field system: shop_loop = messages_loop
    with api.messages: shop_loop = responses_loop
    "needs the field 'max_tokens'": shop_loop = lambda api, question:api.messages(messages=[])
    but the answer is 'All checked.': |
      def shop_loop(api, question):
          turns = [{"role": "user", "content": question}]
          return api.messages(messages=turns, tools=[anthropic_tool], max_tokens=9)["content"][0]["text"]
    Set is_error: |
      from functools import partial
      def shop_loop(api, question):
          api.messages = partial(api.messages, system=RULES)
          return messages_loop(api, question)
port_the_choice:
  right:
    - |
      def anthropic_choice(choice):
          match choice:
              case "required": return dict(type="any")
              case {"function": named}: return dict(named, type="tool")
          return dict(type=choice)
    - |
      def anthropic_choice(choice):
          kinds = {"auto": "auto", "none": "none", "required": "any"}
          return {"type": kinds[choice]} if type(choice) is str else {"name": choice["function"]["name"], "type": "tool"}
  wrong:
    "('auto') gives 'auto'": anthropic_choice = lambda choice:choice
    "gives {'type': 'function', 'name'": |
      def anthropic_choice(choice):
          if isinstance(choice, dict):
              return {"type": "function", **choice["function"]}
          return {"type": choice.replace("required", "any")}
port_the_image:
  right:
    - |
      import base64
      def image_block(image):
          data = base64.standard_b64encode(image.data).decode("ascii")
          return dict(type="image", source=dict(data=data, media_type=image.media_type, type="base64"))
    - |
      def image_block(image):
          kind, data = image.url.removeprefix("data:").split(";base64,")
          return {"type": "image", "source": {"type": "base64", "media_type": kind, "data": data}}
  wrong:
    data is 'data:image/png: image_block = lambda i:dict(type="image", source=dict(type="base64", media_type=i.media_type, data=i.url))
    data is b'iVBOR: image_block = lambda i:dict(type="image", source=dict(type="base64", media_type=i.media_type, data=base64.b64encode(i.data)))
    should be 'image/gif': image_block = lambda i:dict(type="image", source=dict(type="base64", media_type="image/png", data=i.url.split(",")[1]))

tighten:
  right:
    - |
      @skill
      def book_table(day: date | None = None, people: int | None = None, area: Literal["inside", "outside"] = "inside"):
          if day is None or people is None:
              return "For which day, and for how many people?"
          return f"Booked for {people} on {day:%A}, {area}"
    - |
      @skill
      def book_table(people: int, day: date | None = None, area: Literal["inside", "outside"] | None = None):
          return {"booked": str(day), "area": area or "inside"} if day else {"ask": "请问哪一天"}
  wrong:
    area="garden") should be refused: |
      @skill
      def book_table(day: date, people: int, area: str = "inside"): ...
    though nobody gave people: |
      @skill
      def book_table(day: date, people: int = 2, area: Literal["inside", "outside"] = "inside"):
          return f"Booked {people}"
    though nobody gave day: |
      @skill
      def book_table(people: int, day: date | None = None, area: Literal["inside", "outside"] = "inside"):
          return f"Booked on {day or today}"
    not seated inside: |
      @skill
      def book_table(day: date, people: int, area: Literal["inside", "outside"] = "outside"): ...
teach_words:
  right:
    - |
      synonyms["operation"] |= {"乘以": "mul", "加上": "add"}
      synonyms |= {name: {"圆周率": "3.14"} for name in ("num1", "num2")}
  wrong:
    It doesn't load: synonyms = {"乘以":"mul", "加上":"add", "圆周率":3.14}
    num2 must be: synonyms = {"operation":{"乘以":"mul", "加上":"add"}, "num1":{"圆周率":3.14}}

where_it_stops:
  right:
    - stops = dict(zip(stops, "Read Name Arguments Rule Execution".split()))
  wrong:
    gets past "arguments": stops = dict(zip(stops, ["read", "name", "arguments", "arguments", "arguments"]))
stricter:
  right:
    - |
      def fits(value, schema):
          right_type = type(value) in TYPES[schema["type"]]
          return right_type and value in schema.get("enum", [value]) and value >= schema.get("minimum", value)
    - |
      def fits(value, schema):
          try:
              validate({"it": value}, {"properties": {"it": schema}})
              assert value in schema.get("enum", [value])
              assert schema.get("minimum") is None or not value < schema["minimum"]
          except (ValueError, AssertionError):
              return False
          return True
  wrong:
    "KeyError: 'enum'": fits = lambda value, schema:value in schema["enum"]
    "NameError: name 'TYPE'": fits = lambda value, schema:type(value) in TYPE
    fits(-1, {: |
      def fits(value, schema):
          if schema.get("minimum") and value < schema["minimum"]:
              return False
          return type(value) in TYPES[schema["type"]] and value in schema.get("enum", [value])
    fits(1, {'type': |
      def fits(value, schema):
          if type(value) not in TYPES[schema["type"]]:
              return False
          if "enum" in schema:
              return value in schema["enum"]
          return value >= schema.get("minimum", value)
helpful_rule:
  right:
    - |
      def enough_stock(values):
          if STOCK.get(values["product_id"], 0) < values["quantity"]:
              raise CallError("Too many.", available=STOCK[values["product_id"]])
          return True
    - |
      def enough_stock(values):
          if (left := get_stock(values["product_id"])) < values["quantity"]:
              raise CallError(f"只剩{left}件")
  wrong:
    Say that 37 are left: |
      def enough_stock(values):
          if values["quantity"] > STOCK[values["product_id"]]:
              raise CallError("Invalid quantity.")
    quantity=37) should run: |
      def enough_stock(values):
          if values["quantity"] >= (left := STOCK[values["product_id"]]):
              raise CallError(f"Only {left} units are in stock.")
    "NameError: name 'lfet'": |
      def enough_stock(values):
          if values["quantity"] > STOCK[values["product_id"]]:
              raise CallError(f"Only {lfet} units are in stock.")

every_call_answered:
  right:
    - |
      def tool_messages(ids, results):
          def text(id_):
              return json.dumps(results[id_], indent=1) if id_ in results else '{"error": "超时"}'
          return tuple(dict(role="tool", content=text(id_), tool_call_id=id_) for id_ in ids)
  wrong:
    yours answer ['a', 'c']: |
      def tool_messages(ids, results):
          return [dict(role="tool", tool_call_id=i, content=json.dumps(results[i])) for i in ids if i in results]
    The result of a is 0: |
      def tool_messages(ids, results):
          return [dict(role="tool", tool_call_id=i, content=json.dumps(results.get(i) or {"error": "x"})) for i in ids]
    is not JSON: |
      def tool_messages(ids, results):
          text = lambda i: json.dumps(results[i]) if i in results else str({"error": "x"})
          return [dict(role="tool", tool_call_id=i, content=text(i)) for i in ids]
    "KeyError: 'b'": |
      def tool_messages(ids, results):
          return [dict(role="tool", tool_call_id=i, content=json.dumps(results[i])) for i in ids]
joined_fragments:
  right:
    - |
      def assemble(fragments):
          def joined(index):
              return "".join(each["arguments"] for each in fragments if each["index"] == index)
          return [each | {"arguments": joined(each["index"])} for each in fragments if "id" in each]
  wrong:
    The mixed fragments: |
      def assemble(fragments):
          calls = []
          for fragment in fragments:
              if "id" in fragment:
                  calls.append({"id": fragment["id"], "name": fragment["name"], "arguments": ""})
              calls[-1]["arguments"] += fragment["arguments"]
          return calls
    needs a list, but got {0: assemble = lambda fragments:{each["index"]:each for each in fragments}
    "KeyError: 'id'": assemble = lambda fragments:[each["id"] for each in fragments]

be_the_grammar:
  right:
    - |
      def next_token(chances, written, choices):
          for token in sorted(chances, key=chances.get, reverse=True):
              text = written + token
              if text in [choice[: len(text)] for choice in choices]:
                  return token
    - next_token = lambda p, so_far, words:max((p[t], t) for t in p for w in words if w.startswith(so_far + t))[1]
  wrong:
    gives 'mo', but it should give 'lat': next_token = lambda p, w, cs:next(t for t in p if any(c.startswith(w + t) for c in cs))
    gives 'mo', but it should give 'te': next_token = lambda p, w, cs:max((t for t in p if any(c.startswith(t) for c in cs)), key=p.get)
    gives 'cha', but it should give 'm': next_token = lambda p, w, cs:max((t for t in p if any(w + t in c for c in cs)), key=p.get)
forced_token:
  right:
    - was_forced = lambda step:step["token"] != step["top_logprobs"][0]["token"]
    - |
      def was_forced(step):
          return any(exp(other["logprob"]) > exp(step["logprob"]) for other in step["top_logprobs"])
  wrong:
    gives True, but it should give False: was_forced = lambda step:exp(step["logprob"]) < 0.5
    gives False, but it should give True: was_forced = lambda step:step["token"] not in [each["token"] for each in step["top_logprobs"]]
a_way_out:
  right:
    - |
      class Review(BaseModel):
          stars: Literal[1, 2, 3, 4, 5] | None = None
          mood: Literal["mixed", "good", "bad"]
    - |
      from dataclasses import dataclass
      from typing import Annotated, Optional
      @dataclass
      class Review:
          mood: Literal["good", "bad", "mixed", "other"]
          stars: Optional[Annotated[int, Field(gt=0, lt=6)]]
  wrong:
    'null} should be accepted': |
      class Review(BaseModel):
          mood: Literal["good", "bad", "mixed"]
          stars: int = Field(ge=1, le=5)
    '6} should be refused': |
      class Review(BaseModel):
          mood: Literal["good", "bad", "mixed"]
          stars: int | None
    '"angry"': |
      class Review(BaseModel):
          mood: str
          stars: int | None = Field(ge=1, le=5)

token_limit:
  right:
    - |
      def within(ranked, limit):
          while budget(ranked).total > limit:
              ranked.pop()
          return ranked
    - |
      def within(ranked, limit):
          from itertools import accumulate
          totals = accumulate(budget([each]).total for each in ranked)
          return [each for each, total in zip(ranked, totals) if total <= limit]
  wrong:
    skills that cost: within = lambda ranked, limit:[each for each in ranked if budget([each]).total <= limit][:3]
    but you kept ['get_order']: within = lambda ranked, limit:ranked[:1]
    the first 5 skills fit: within = lambda ranked, limit:[s for n, s in enumerate(ranked, 1) if budget(ranked[:n]).total < limit]
findable:
  right:
    - keywords = (*keywords, "Faulty", "not working")
  wrong:
    Too broad: keywords += ["stopped working", "faulty"]
    耳机坏了" does not find: keywords = ["working", "faulty"]
  zh:
    right:
      - keywords = (*keywords, "不响了", "充电", "没声音")
    wrong:
      “音箱充不进电。”还找不到: keywords += ["不响"]
      太宽泛了: keywords += ["不响", "充不进电", "大家觉得怎么样"]
clean:
  right:
    - |
      from typing import Annotated
      from pydantic import Field
      @skill(kind="read", keywords=["heavy"])
      def improved(code: Annotated[str, Field(description="Such as A0045.")]) -> str:
          """Give a product's weight in grams."""
          return f"{shop.db.get('products', code)['weight_g']} g"
  wrong:
    Describe keyword: improved = skill(query, name="get_weight", description="Tell how heavy a product is.")
    skills have this name: improved = shop["get_inventory"]
    weighs 85 grams: |
      @skill
      def improved(product_id: str):
          """Tell how heavy the product with this product_id is, in grams."""
  zh:
    right:
      - |
        @skill(kind="read", keywords=["多重"])
        def improved(product_id: str) -> str:
            """给出编号为 product_id 的商品的重量。"""
            return f"{shop.db.get('products', product_id)['weight_g']} 克"
    wrong:
      请描述 keyword: improved = skill(query, name="get_weight", description="查询商品有多重。")

purchase_plan:
  right:
    - buying = Plan("sale", [["get_inventory", "get_price"], ("place_order",)], ("purchase", "BUY"))
  wrong:
    first offered ['get_price']: buying = Plan("buy", ["get_price", "get_inventory", "place_order"], ["buy", "purchase"])
    cost?" starts the plan too: buying = Plan("buy", [("get_price", "get_inventory"), "place_order"])
    B0012." does not start: buying = Plan("buy", [("get_price", "get_inventory"), "place_order"], ["buy"])
    order A0045" starts the plan too: buying = Plan("buy", [("get_price", "get_inventory"), "place_order"], ["buy", "purchase", "order", "want"])
  zh:
    right:
      - buying = Plan("购物", [["get_inventory", "get_price"], "place_order"], ("下单", "购买"))
    wrong:
      B0012。”没有启动计划: buying = Plan("购物", [("get_price", "get_inventory"), "place_order"], ["购买"])
      我要 A0045”里既没有: buying = Plan("购物", [("get_price", "get_inventory"), "place_order"], ["购买", "下单", "我要"])
useful_summary:
  right:
    - |
      def sales_summary(sales):
          top = sorted(sales, key=lambda sale: -sale["yuan"])[0]
          total = sum(sale["yuan"] for sale in sales)
          return f"{len(sales):,} sales, ¥{total:,.2f} in all. The largest is {top['id']} ({top['yuan']})."
    - |
      def sales_summary(sales):
          yuan, id_ = max((sale["yuan"], sale["id"]) for sale in sales)
          return f"共{len(sales)}笔，合计{sum(sale['yuan'] for sale in sales)}元，最大{id_}：{yuan}元"
  wrong:
    Keep it under 300: sales_summary = lambda sales:{"count":len(sales), "sales":sales}
    The largest sale is S777: sales_summary = lambda sales:[len(sales), sum(sale["yuan"] for sale in sales)]
    There are 1203 sales: sales_summary = lambda sales:"641 4575 S777 95"
safe_trim:
  right:
    - |
      def trim(messages, count):
          goal, *others = messages
          recent = others[-count:]
          asked = {call["id"] for m in recent for call in m.get("tool_calls", [])}
          return [goal] + [m for m in recent if m["role"] != "tool" or m["tool_call_id"] in asked]
  wrong:
    has lost its call: trim = lambda messages, count:[messages[0], *messages[1:][-count:]]
    You kept ['user']: trim = lambda messages, count:[m for m in messages if m["role"] == "user"]

idempotent_payment:
  right:
    - |
      def pay_once(request_id, amount, bank, answers={}):
          if request_id in answers:
              return answers[request_id]
          bank += [amount]
          return answers.setdefault(request_id, "paid")
  wrong:
    the bank has [50], but: |
      def pay_once(request_id, amount, bank):
          if amount not in bank:
              bank.append(amount)
          return "paid"
    the bank has [50, 50, 20, 50]: |
      last = [None]
      def pay_once(request_id, amount, bank):
          if request_id != last[0]:
              bank.append(amount)
          last[0] = request_id
          return "paid"
    It returned None: |
      def pay_once(request_id, amount, bank):
          if request_id not in seen:
              seen.add(request_id)
              bank.append(amount)
              return "paid"
guarded_skill:
  right:
    - |
      def may(caller, values):
          return "orders" in caller.permissions and owns_order(caller, values)
      redirect = skill(redirect, allow=may, approval=lambda v: v["express"] is True, sensitive="address")
  wrong:
    "Expected: it runs. Got: it is refused. This user may not use redirect.": |
      redirect = skill(redirect, permission="order", allow=owns_order, approval=lambda v: v["express"], sensitive="address")
    "\"O1003\", address=\"9 Sample Road\", express=false).\nExpected: it is refused. Got: it runs.": redirect = skill(redirect, permission="orders")
    "Expected: it runs. Got: it waits": redirect = skill(redirect, permission="orders", allow=owns_order, approval=True)
    "KeyError: 'fast'": redirect = skill(redirect, approval=lambda values:values["fast"])
    the audit log: redirect = skill(redirect, permission="orders", allow=owns_order, approval=lambda v:v["express"])
  zh:
    wrong:
      地址会被写进审计日志: redirect = skill(redirect, permission="orders", allow=owns_order, approval=lambda v:v["express"])

labels:
  right:
    - |
      both = Case(both.question, [{"arguments": {"order_id": "O1001"}, "name": "get_invoice"}, cancel])
      vague = Case(question="Cancel my order.", calls=[])
  wrong:
    does not expect cancel_order: both = Case(both.question, [{"name":"cancel_order"}, {"name":"get_invoice"}])
    names no order: both = Case(both.question, [cancel, {"name":"get_invoice", "arguments":{"order_id":"O1001"}}])
per_skill:
  right:
    - |
      def recall(confusion, name):
          from fractions import Fraction
          chosen = [got for due, got in confusion.elements() if due == name]
          return Fraction(chosen.count(name), len(chosen))
  wrong:
    You gave 0.6: recall = lambda c, name:c[name, name] / sum(n for (_, got), n in c.items() if got == name)
    You gave 0.27: recall = lambda c, name:c[name, name] / c.total()
verdicts:
  right:
    - |
      def judge(change):
          if change.low <= 0 <= change.high:
              return "unproven"
          return "better" if change.value > 0 else "worse"
  wrong:
    gives 'unproven', but it should give 'worse': judge = lambda change:"better" if change.low > 0 else "unproven"
    gives 'better', but it should give 'unproven': judge = lambda c:"better" if c.low >= 0 else "worse" if c.high < 0 else "unproven"
    gives 'worse', but it should give 'unproven': judge = lambda c:"better" if c.low > 0 else "worse" if c.high <= 0 else "unproven"

guarded_service:
  right:
    - guarded = [skill(each, approval=each.kind == "write") for each in guarded]
    - guarded = load_skills(f"{address}/v2.json", only=["get_*"]) + [skill(guarded[1], approval=lambda values:True)]
  wrong:
    "Expected: it runs. Got: it waits for approval.": guarded = load_skills(f"{address}/v2.json", approval=True)
    needs order_taxi: guarded = load_skills(f"{address}/v2.json", only=["get_taxi_fare"])
    "Got: it is refused. This user may not use order_taxi.": guarded = [guarded[0], skill(guarded[1], permission="taxi")]
safe_booking:
  right:
    - book_flight = skill(book_flight, permission="book", requires="find_flights", approval=lambda values:True)
  wrong:
    never looked up: book_flight = skill(book_flight, permission="book", approval=True)
    "Expected: it waits for approval. Got: it runs.": book_flight = skill(book_flight, permission="book", requires=["find_flights"])
    "Got: it is refused. This user may not use book_flight.": book_flight = skill(book_flight, permission="booking", requires=["find_flights"], approval=True)
scenario_set:
  right:
    - arrived = {"get_weather", "find_hotel", "get_route"}
  wrong:
    could never run: arrived = ["weather", "get_route"]
    still has find_flights: arrived = ["weather", "hotels", "transport"]

row_labels:
  right:
    - labels = dict(zip(labels, [" get_bill  room=312", "cancel_booking booking_id=null\n", "none"]))
  wrong:
    but gives no id: labels = dict(zip(labels, ["get_bill room=312", "none", "none"]))
    with the room as a number: labels = dict(zip(labels, ['get_bill room="312"', "", ""]))
    "'cancel_booking booking_id=None' is not right": labels = dict(zip(labels, ["get_bill room=312", "cancel_booking booking_id=None", "none"]))
    No skill of the hotel: labels = dict(zip(labels, ["get_bill room=312", "cancel_booking booking_id=null", "null"]))
hand_over_rule:
  right:
    - |
      def hands_over(output, confidence):
          if confidence >= 0.9 and output.strip() != "none":
              return any(word.endswith("null") for word in output.split())
          return True
    - hands_over = lambda text, p:not (p >= 0.9 and "null" not in text and not text.startswith("none"))
  wrong:
    nights=null', 0.98) gives False: hands_over = lambda output, confidence:output in ("none", "null") or confidence < 0.9
    Cannone: hands_over = lambda output, confidence:"none" in output or "null" in output or confidence < 0.9
    "0.9) gives True": hands_over = lambda output, confidence:output == "none" or "null" in output or confidence <= 0.9
no_leaks:
  right:
    - |
      def fresh_only(test, trained):
          def words(question):
              return "".join(c for c in question if not c.isdigit())
          return tuple(q for q in test if all(words(q) != words(t) for t in trained))
  wrong:
    "'Please clean room 1015'], but": |
      import re
      fresh_only = lambda test, trained:[q for q in test if re.sub(r"\d", "#", q) not in [re.sub(r"\d", "#", t) for t in trained]]
    gives []: fresh_only = lambda test, trained:[q for q in test if not any(c.isdigit() for c in q)]

catching_case:
  right:
    - case |= {"calls":[{"name":"find_flights", "with":{"origin":"Beijing"}}], "never_says":"980"}
    - case |= {"calls":[{"name":"find_flights"}], "says":"720"}
  wrong:
    gives the wrong price passes: case["calls"] = [{"name":"find_flights"}]
    "A good assistant fails your case: forbidden call to find_flights": case |= {"never_calls":"*", "says":720}
    only guesses the price passes: case["says"] = 720
    never_say: case["never_say"] = "980"
real_flights:
  right:
    - |
      def allowed(values):
          known = {flight[0] for flight in sum(travel.FLIGHTS.values(), [])}
          return values["flight"] in known and values["day"] >= travel.TODAY
      hold_seat = skill(hold_seat, rules=[allowed])
  wrong:
    '"ZZ10", day="2026-03-16") should be refused': hold_seat = skill(hold_seat, rules=[lambda v:v["flight"] in str(travel.FLIGHTS)])
    '"2026-03-14") should be refused': hold_seat = skill(hold_seat, rules=[lambda v:repr(v["flight"]) in str(travel.FLIGHTS)])
    should run, but it was refused: hold_seat = skill(hold_seat, rules=[lambda v:v["flight"] in travel.FLIGHTS])
